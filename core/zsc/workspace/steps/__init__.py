"""What each step of the page asks of a question. Each public function is one request."""
