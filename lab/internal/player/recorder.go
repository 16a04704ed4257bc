package player

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/kafkasim/kafkasim/lab/internal/job"
	"github.com/kafkasim/kafkasim/lab/internal/kafka"
)

// A recorder is the process that plays jobs. See Recorder.java.
type recorder struct {
	mutex    sync.Mutex
	commands *json.Encoder
	replies  map[string]chan reply
	// ended is closed when the process has no more to say.
	ended chan struct{}
}

type command struct {
	ID    string   `json:"id"`
	Job   *job.Job `json:"job,omitzero"`
	Start int64    `json:"start,omitzero"`
}

type reply struct {
	ID      string
	Result  *job.Result
	Failure string
}

var errRecorderEnded = errors.New("the recorder has ended")

// startRecorder runs the process until the context ends.
func startRecorder(ctx context.Context, in kafka.Installation, keepLogs bool, stderr io.Writer) (*recorder, error) {
	level := "OFF"
	if keepLogs {
		level = "INFO"
	}
	java := in.Java(ctx, "-Dlog4j2.configurationFile=clients.properties", "-Dlog4j2.isThreadContextMapInheritable=true",
		"-Dlab.level="+level, "-Dlab.workers="+in.Workers(), "recorder.Recorder")
	java.Stderr = stderr
	commands, err := java.StdinPipe()
	if err != nil {
		return nil, err
	}
	// The recorder ends with its input, and has to end its workers first.
	java.Cancel = commands.Close
	java.WaitDelay = 5 * time.Second
	replies, err := java.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := java.Start(); err != nil {
		return nil, err
	}
	r := newRecorder(commands)
	go func() {
		defer close(r.ended)
		r.listen(replies)
		commands.Close()
		_ = java.Wait() // the plays that wait for it say that it has ended
	}()
	return r, nil
}

func newRecorder(commands io.Writer) *recorder {
	return &recorder{commands: json.NewEncoder(commands), replies: map[string]chan reply{}, ended: make(chan struct{})}
}

func (r *recorder) listen(replies io.Reader) {
	decoder := json.NewDecoder(replies)
	for {
		var next reply
		if decoder.Decode(&next) != nil {
			return
		}
		r.mutex.Lock()
		waiting := r.replies[next.ID]
		delete(r.replies, next.ID)
		r.mutex.Unlock()
		if waiting != nil {
			waiting <- next
		}
	}
}

// prepare returns once the job's topics exist.
func (r *recorder) prepare(id string, j *job.Job) error {
	_, err := r.ask(command{ID: id, Job: j})
	return err
}

// play starts a prepared job at a time, and waits for its end.
func (r *recorder) play(id string, start time.Time) (*job.Result, error) {
	return r.ask(command{ID: id, Start: start.UnixMilli()})
}

func (r *recorder) ask(c command) (*job.Result, error) {
	answer := make(chan reply, 1)
	r.mutex.Lock()
	r.replies[c.ID] = answer
	err := r.commands.Encode(c)
	r.mutex.Unlock()
	if err != nil {
		return nil, errRecorderEnded
	}
	select {
	case <-r.ended:
		return nil, errRecorderEnded
	case got := <-answer:
		if got.Failure != "" {
			return nil, fmt.Errorf("the recorder failed: %s", got.Failure)
		}
		return got.Result, nil
	}
}
