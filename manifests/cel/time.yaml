# Timestamps, durations and time zones.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                when: {type: string, format: date-time}
                day: {type: string, format: date}
                wait: {type: string, format: duration}
              x-kubernetes-validations:
                - rule: "[self.when.getHours('Mars/Olympus')].size() == 0"
                - rule: "[self.when.getHours('a:b')].size() == 0"
                - rule: "[timestamp('9999-12-31T23:59:59Z') + self.wait].size() == 0"
                - rule: "[self.when - timestamp('0001-01-01T00:00:00Z')].size() == 0"
                - rule: "0 < 0"
                  messageExpression: "string(self.when + self.wait)"
                - rule: "1 < 0"
                  messageExpression: "string(self.when - self.day)"
                - rule: "2 < 0"
                  messageExpression: "string(self.when.getHours())"
                - rule: "3 < 0"
                  messageExpression: "string(self.when.getHours('America/New_York'))"
                - rule: "4 < 0"
                  messageExpression: "string(self.when.getMinutes('-00:45'))"
                - rule: "5 < 0"
                  messageExpression: "string(self.day.getDayOfYear())"
                - rule: "6 < 0"
                  messageExpression: "string(self.day.getDayOfWeek())"
                - rule: "7 < 0"
                  messageExpression: "string(self.wait.getMilliseconds())"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {when: "2024-03-10T01:30:00.5-08:00", day: "2020-02-29", wait: 2 days}
