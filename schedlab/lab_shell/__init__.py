"""Points kubectl, aws and their Python libraries at the lab, and away from the user's own credentials."""
