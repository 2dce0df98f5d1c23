import torch

from training.adversarial import with_adversary


def test_each_text_moves_a_tenth_of_a_token_uphill_and_both_passes_teach():
    embeddings = torch.nn.Identity()
    texts = torch.tensor([[[3.0, 4.0]], [[0.0, 5.0]]])
    weight = torch.tensor([[[2.0, 0.0]], [[0.0, -9.0]]], requires_grad=True)
    moved = texts + torch.tensor([[[0.5, 0.0]], [[0.0, -0.5]]])
    with_adversary(embeddings, lambda: (embeddings(texts.clone()) * weight).sum()).backward()
    torch.testing.assert_close(weight.grad, texts + moved)
    assert torch.equal(embeddings(texts), texts)
