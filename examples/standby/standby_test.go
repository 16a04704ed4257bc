package main

import (
	"testing"

	"github.com/kafkasim/kafkasim/assignors/assignortest"
)

func TestActiveStandby(t *testing.T) {
	assignortest.Check(t, ActiveStandby{}, assignortest.Sticky)
}
