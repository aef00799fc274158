"""The files of zsc's own work: labels, examples, answers, outputs and checked rows."""
