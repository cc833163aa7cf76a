"""The parts of a house-rule file while they are being edited: their forms, their problems, and renaming them."""
