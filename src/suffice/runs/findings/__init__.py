"""What a model relies on, as ranked findings with a verdict."""

from suffice.runs.findings.result import Finding, Findings, Transplant
from suffice.runs.findings.verdict import find

__all__ = ["Finding", "Findings", "Transplant", "find"]
