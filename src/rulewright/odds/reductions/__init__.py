"""Ways to answer a query with fewer states. Each checks that it was safe."""
