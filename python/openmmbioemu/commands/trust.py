"""The flag that allows code in XML files."""

import argparse


def addTrustCodeArgument(group: argparse._ActionsContainer) -> None:
    group.add_argument("--trust-code", action="store_true", help="run code in the XML files, such as a PythonForce")
