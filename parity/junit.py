"""This module writes parity results as JUnit XML, which CI systems display."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from fsparity.parity.results import MethodParity
from fsparity.plumbing.atomic import replacing


def write_junit(results: Sequence[MethodParity], path: Path, tolerate_refusals: bool = False) -> None:
    """Write results as JUnit XML, with one test case for each.

    Parameters
    ----------
    results : list of MethodParity
    path : path
    tolerate_refusals : bool
        Whether a method that the tool refused is skipped, and not failed.
    """
    suite = Element("testsuite", name="fsparity parity", tests=str(len(results)), errors="0")
    for result in results:
        case = SubElement(
            suite, "testcase", classname="fsparity.parity", name=result.method, time=f"{result.seconds:.3f}"
        )
        if result.mismatches:
            lines = [line for mismatch in result.mismatches for line in mismatch.lines]
            SubElement(case, "failure", message=_legal(lines[0])).text = "\n".join(map(_legal, lines))
        elif not result.passed:
            SubElement(case, "skipped" if tolerate_refusals else "failure", message=_legal(result.note))
        SubElement(case, "system-out").text = "\n".join(map(_legal, result.lines))
    suite.set("time", f"{sum(result.seconds for result in results):.3f}")
    suite.set("failures", str(len(suite.findall("*/failure"))))
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    suites = Element("testsuites")
    suites.append(suite)
    indent(suites)
    with replacing(Path(path)) as scratch:
        ElementTree(suites).write(scratch, encoding="utf-8", xml_declaration=True)


def _legal(text: str) -> str:
    """Replace unprintable characters with "?", as XML cannot hold most control characters even when escaped."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
