"""How the table and the lab show the game."""
