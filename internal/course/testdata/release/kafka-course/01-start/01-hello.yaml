title: Hello
about: The shortest lesson.
duration: 1s
