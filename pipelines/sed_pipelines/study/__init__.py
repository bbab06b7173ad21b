"""From a study file to the arms that run."""
