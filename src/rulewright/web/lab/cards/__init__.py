"""The lab's cards of rules: their forms, their try-out, and putting them in force."""
