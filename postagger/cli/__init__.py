"""The commands. Each only parses its options and calls the library."""

from postagger.io.workers import collect_seldom

collect_seldom()  # here, so that the command's imports already gain by it
