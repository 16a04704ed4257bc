package ledger

// TakePeakLag returns the highest lag that a commit has found since the last
// call. A chart that only sampled lag would beat against the commit interval.
func (l *Ledger) TakePeakLag(group string) (peak int64) {
	if g := l.groups[group]; g != nil {
		peak, g.recentLag = g.recentLag, 0
	}
	return peak
}
