package app

// GroupID returns the group.id in use, which a console consumer makes up.
func (a *App) GroupID() string { return a.config.GroupID }
