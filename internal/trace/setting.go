package trace

// String writes name=value, or nothing for no setting.
func (s Setting) String() string {
	if s.Name == "" {
		return ""
	}
	return s.Name + "=" + s.Value
}
