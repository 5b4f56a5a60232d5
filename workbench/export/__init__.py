"""The files for the app, for Open Food Facts and for the pull request."""
