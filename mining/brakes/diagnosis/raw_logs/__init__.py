"""What a continuous log needs before it is judged: its phases, and which readings count."""
