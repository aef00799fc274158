"""The plumbing that the bundles share: finding, converting, running and tuning transformers. It offers no part."""
