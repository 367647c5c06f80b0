import pytest
from rest_framework.test import APIClient

from qizhongjixie.accounts.models import Token
from tests.support import run_jobs


class Program(APIClient):
    """A client with a token, which speaks JSON and takes addresses below /api/v1/."""

    default_format = "json"

    def __init__(self, user):
        super().__init__(headers={"Authorization": f"Bearer {Token.issue(user, 'test')}"})

    def generic(self, method, path, *args, **options):
        return super().generic(method, path if path.startswith("http") else f"/api/v1/{path}", *args, **options)

    def read(self, path, **query):
        response = self.get(path, query or None)
        assert response.status_code == 200, response.content
        return response.json()

    def rows(self, path, **query):
        """The results of every page."""
        page = self.read(path, **query)
        return page["results"] + (self.rows(page["next"]) if page["next"] else [])

    def job(self, response):
        """The job that a response began, once it has ended."""
        assert response.status_code == 202, response.content
        run_jobs(may_fail=True)
        return self.read(response["Location"])

    def result(self, response):
        job = self.job(response)
        assert job["status"] == "done", job["error"]
        return self.read(job["result"])


def error_of(response, status=400):
    assert (response.status_code, response["Content-Type"]) == (status, "application/json"), response.content
    assert list(response.json()) == ["error"]
    error = response.json()["error"]
    assert list(error) == ["code", "message", "fields"]
    assert error["message"]
    return error


@pytest.fixture
def inspecting(inspector):
    return Program(inspector)


@pytest.fixture
def managing(manager):
    return Program(manager)


@pytest.fixture
def administering(admin):
    return Program(admin)
