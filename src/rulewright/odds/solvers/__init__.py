"""Works out how runs through a graph of states end. A solver knows no rule."""
