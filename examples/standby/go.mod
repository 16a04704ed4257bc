module example.com/standby

go 1.26.0

require github.com/kafkasim/kafkasim v0.0.0

require pgregory.net/rapid v1.3.0 // indirect

replace github.com/kafkasim/kafkasim => ../..
