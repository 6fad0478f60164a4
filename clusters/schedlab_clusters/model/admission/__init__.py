"""What the API server adds to a new pod, and why it refuses one. One module for each admission plugin.

Webhooks, admission policies and service accounts are not modelled.
"""

from .pods import admitted, refusals
from .refusal import Refusal

__all__ = ["Refusal", "admitted", "refusals"]
