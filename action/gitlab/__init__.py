"""The jobs of docs/recipes/gitlab-ci.yml."""
