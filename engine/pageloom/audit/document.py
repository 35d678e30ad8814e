"""The audit of a finished tree."""

from pageloom.audit.arithmetic.checking import check_arithmetic
from pageloom.audit.tree import join_findings, left_out_findings, rank_findings, scanned_rank_findings
from pageloom.document.model.findings import Finding
from pageloom.document.model.tree import Document


def audit_document(document: Document) -> list[Finding]:
    joins = (finding for node in document.walk() for finding in join_findings(node))
    ranks = *rank_findings(document), *scanned_rank_findings(document)
    return [*left_out_findings(document), *joins, *ranks, *check_arithmetic(document)[1]]
