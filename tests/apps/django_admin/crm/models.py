"""Nothing here is unique: a record that is sent twice must show up twice."""

from django.db import models


class Customer(models.Model):
    TIERS = (("bronze", "Bronze"), ("silver", "Silver"), ("gold", "Gold"), ("vip", "贵宾"))

    code = models.CharField(max_length=12)
    name = models.CharField(max_length=80)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=20, blank=True)
    tier = models.CharField(max_length=8, choices=TIERS, blank=True)
    joined = models.DateField(null=True, blank=True)
    credit_limit = models.DecimalField(max_digits=10, decimal_places=2, null=True, blank=True)
    active = models.BooleanField(default=True)
    notes = models.TextField(blank=True)

    def __str__(self):
        return self.name


class Order(models.Model):
    reference = models.CharField(max_length=20)
    customer = models.ForeignKey(Customer, on_delete=models.CASCADE)

    @property
    def number(self):
        return f"SO-{self.pk + 7000:06}"

    def __str__(self):
        return self.number


class OrderLine(models.Model):
    order = models.ForeignKey(Order, on_delete=models.CASCADE)
    product = models.CharField(max_length=40)
    quantity = models.PositiveIntegerField()
    price = models.DecimalField(max_digits=10, decimal_places=2)
