---
namespace: freehold
name: cluster
version: 0.1.0
description: Prepares Debian and RHEL family servers for kubeadm
readme: README.md
authors: [The Freehold project]
license: [MPL-2.0]
tags: [infrastructure, linux, kubernetes]
build_ignore: [tests, .ansible, .ansible-lint, .ruff_cache, ruff.toml]
