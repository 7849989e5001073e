about: Opting out of a notification goes by its exact name.
model:
  - say: [One, " two."]
steps:
  - connect: main
    capabilities:
      experimentalApi: true
      optOutNotificationMethods: [item/agentMessage/delta, thread/status/changed, "turn/*", no/such]
  - thread
  - turn: Count
