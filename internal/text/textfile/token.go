package textfile

import (
	"errors"
	"os"
	"strings"
)

// ReadToken returns the one line of a file that holds a secret, without the space around it.
func ReadToken(name string) (string, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	file, err := Decode(data)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(file.Text)
	if token == "" || strings.Contains(token, "\n") {
		return "", errors.New("it must hold one line, the token")
	}
	return token, nil
}
