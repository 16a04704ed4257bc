package config

import "strconv"

// Threads is how many consumers one process constructs.
func (c Consumer) Threads() int { return max(c.Concurrency, 1) }

// Thread returns the configuration of one of them, counted from 0.
func (c Consumer) Thread(index int) Consumer {
	if c.Concurrency == 0 {
		return c
	}
	suffix := "-" + strconv.Itoa(index)
	c.ClientID += suffix
	if c.InstanceID != "" {
		c.InstanceID += suffix
	}
	return c
}
