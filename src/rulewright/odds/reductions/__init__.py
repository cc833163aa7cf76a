"""Ways to answer a question with fewer states. Each checks that it was safe."""
