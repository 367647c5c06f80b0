"""The stored records as tables that can be uploaded again."""
