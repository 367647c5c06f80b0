"""From a brake log's file to readings, or to questions."""
