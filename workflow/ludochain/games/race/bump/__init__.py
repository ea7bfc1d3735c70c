"""Races in which a token sends back to the start whoever stands where it comes to rest."""
