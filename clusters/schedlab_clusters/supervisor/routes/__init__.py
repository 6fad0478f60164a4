"""The HTTP routes that the supervisor serves to the API server and to the `aws` command."""
