"""Labels that are not topics but lie along one axis: the steps of a scale, or the two answers to "is it X?"."""
