"""From counts to what a classifier sees: vocabulary limits and weightings."""
