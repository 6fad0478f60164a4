"""The rules of volume provisioners."""
