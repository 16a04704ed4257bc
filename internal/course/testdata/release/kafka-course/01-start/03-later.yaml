title: Left for later
duration: 1s
