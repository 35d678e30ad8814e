"""Data engines, training recipes and evaluation for Pageloom's two models.

The application never imports this.
"""

import os

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # TRL reports each trainer that is made
