package trace

// Issued returns how many ids have been used, by Emit or by Skip.
func (t *Trace) Issued() int64 { return int64(t.last) }
