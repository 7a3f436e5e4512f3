package web

import (
	"net/http"

	"wikitool/wiki"
)

func (s *server) health(r *http.Request) (string, *wiki.HealthResult, error) {
	res, err := s.wiki.Health(r.Context())
	return "Health", res, err
}
