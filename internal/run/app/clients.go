package app

import (
	"github.com/kafkasim/kafkasim/consumer"
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
)

// newConsumer is the one place that knows which client libraries there are.
func newConsumer(env client.Env, cfg config.Consumer) (client.Consumer, *client.Failure) {
	java, failure := consumer.New(env, cfg)
	if failure != nil {
		return nil, failure
	}
	return java, nil
}
