"""Another cluster's objects, put in place as they were there."""
