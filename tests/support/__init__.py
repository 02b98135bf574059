"""What several tests share: a plain oracle, and random measures that it knows."""
