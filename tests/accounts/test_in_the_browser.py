from playwright.sync_api import expect

from igate.workflow import accounts, items
from tests.accounts.support import PASSWORD


def join(page, link, name, email=""):
    """By keyboard alone."""
    page.goto(link)
    expect(page.get_by_label("Your name")).to_be_focused()
    for text, key in ((name, "Tab"), (email, "Tab"), (PASSWORD, "Enter")):
        page.keyboard.insert_text(text)
        page.keyboard.press(key)
    expect(page.locator(".menu summary")).to_have_text(name)


def test_from_the_first_start_to_an_experts_finished_review(site, open_page, assert_accessible):
    with site.database.session() as db:
        link = accounts.setup_link(db)
    owner, expert = open_page(None), open_page(None, tablet=True)
    join(owner, link, "Owner", "owner@example.com")
    expect(owner.get_by_role("button", name="Upload a file")).to_be_visible()
    assert_accessible(owner)

    path = f"/items/{site.item(shared=False).id}"
    owner.goto(f"{path}/share")
    owner.get_by_label("The expert's email address").fill("expert@example.com")
    owner.get_by_role("button", name="Ask for a review").click()
    join(expert, owner.get_by_label("Send this link").input_value(), "Expert")
    assert_accessible(owner)

    expert.goto(f"{path}/comments")
    expert.get_by_label("Your comment").fill("The probe was moved in March.")
    expert.get_by_role("button", name="Add comment").dblclick()
    expect(expert.locator("#thread li")).to_have_count(1)
    assert_accessible(expert)
    assert expert.evaluate("document.documentElement.scrollWidth") <= 768
    expert.get_by_role("button", name="I have finished").tap()
    expert.get_by_label("A closing note").fill("All checked.")
    expert.get_by_role("button", name="I have finished").tap()
    expect(expert.get_by_text("Nothing is waiting for you")).to_be_visible()

    owner.goto("/inbox")
    expect(owner.get_by_text("All checked.")).to_be_visible()
    assert site.api().get(f"{path}/comments").json()["total"] == 1


def test_what_was_typed_outlives_a_refusal(site, page):
    item = site.item()
    page.goto(f"/items/{item.id}/comments")
    other = page.context.new_page()
    other.goto(f"/items/{item.id}/manage")
    with site.access(item.id) as access:
        items.sign_off(access)

    page.get_by_label("Your comment").fill("A long thought")
    page.get_by_role("button", name="Add comment").click()
    expect(page.locator("#notices")).to_contain_text("signed off")
    expect(page.get_by_label("Your comment")).to_have_value("A long thought")

    other.get_by_label("Title").fill("A better title")
    other.get_by_role("button", name="Rename").click()
    expect(other.get_by_text("That wasn't saved")).to_be_visible()
    expect(other.get_by_label("What you typed")).to_have_value("A better title")
