"""What a model relies on, as ranked findings with a verdict."""

from suffice.runs.findings.result import Finding, Findings, Transplant

__all__ = ["Finding", "Findings", "Transplant"]
