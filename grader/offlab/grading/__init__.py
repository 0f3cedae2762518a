"""From a class's answers to its marks: course rules, the engine and the results folder."""
