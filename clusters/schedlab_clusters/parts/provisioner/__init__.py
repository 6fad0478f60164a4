"""The provisioners of volumes."""
