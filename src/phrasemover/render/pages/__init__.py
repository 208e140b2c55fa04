"""Results as HTML pages that need no other file and make no request."""
